#pragma once

#include <glib-object.h>

#include <memory>

namespace thalweg::render {

// Returns a unique_ptr that frees `object`, from a C library, with `deleter`.
template <class Object, class Deleter>
std::unique_ptr<Object, Deleter> take_ownership(Object* object, Deleter deleter) {
  return {object, deleter};
}

template <class Object>
using GObjectPtr = std::unique_ptr<Object, void (*)(void*)>;

template <class Object>
GObjectPtr<Object> take_ownership(Object* object) {
  return {object, g_object_unref};
}

}  // namespace thalweg::render
