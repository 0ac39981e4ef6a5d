// Reflection over the fields of an aggregate, so that generic code cannot omit a field.
#pragma once

#include <boost/preprocessor/repetition/enum_params.hpp>
#include <boost/preprocessor/repetition/repeat_from_to.hpp>
#include <cstddef>
#include <tuple>

namespace thalweg {

struct AnyField {
  template <class Field>
  operator Field() const;
};

// Returns the maximum number of initializers that `Struct` accepts.
template <class Struct, class... Fields>
constexpr std::size_t count_fields() {
  if constexpr (requires { Struct{Fields{}..., AnyField{}}; }) {
    return count_fields<Struct, Fields..., AnyField>();
  } else {
    return sizeof...(Fields);
  }
}

#define THALWEG_TIE_FIELDS(depth, count, unused)                     \
  template <class Struct>                                            \
    requires(count_fields<std::remove_const_t<Struct>>() == (count)) \
  auto tie_fields(Struct& aggregate) {                               \
    auto& [BOOST_PP_ENUM_PARAMS(count, field)] = aggregate;          \
    return std::tie(BOOST_PP_ENUM_PARAMS(count, field));             \
  }

// tie_fields(aggregate) returns a tuple of references to the fields, in declaration order.
BOOST_PP_REPEAT_FROM_TO(1, 48, THALWEG_TIE_FIELDS, )
#undef THALWEG_TIE_FIELDS

}  // namespace thalweg
