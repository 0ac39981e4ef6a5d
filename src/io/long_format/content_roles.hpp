// Infers roles from cell content for the fields of a long table whose headers gave them none.
#pragma once

#include "io/long_format/layout.hpp"

namespace thalweg::io {

// Binds the fields that state a limit's unit, a basis, a fraction or a qualifier. An unrecognised
// flag is bound as a qualifier, so that its unknown code raises InputError.
void infer_roles_from_content(TextTable& sheet, LongLayout& layout);

}  // namespace thalweg::io
