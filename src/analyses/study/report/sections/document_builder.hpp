#pragma once

#include "analyses/study/result.hpp"
#include "document/document.hpp"

namespace thalweg::study {

// Returns the report of `result`, with its sections in page order.
document::Document build_document(const Result& result);

}  // namespace thalweg::study
