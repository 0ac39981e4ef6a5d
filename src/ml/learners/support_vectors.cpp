#include "ml/learners/support_vectors.hpp"

#include <libsvm/svm.h>

#include <memory>
#include <mutex>

#include "base/sequence.hpp"

namespace thalweg::ml {
namespace {

svm_parameter make_svm_parameters(int svm_type, Kernel kernel) {
  return {.svm_type = svm_type,
          .kernel_type = kernel.is_rbf() ? RBF : POLY,
          .degree = kernel.degree,
          .gamma = kernel.gamma,
          .coef0 = kernel.offset,
          .cache_size = 200,
          .eps = 1e-3,
          .shrinking = 1};
}

KernelMachine to_kernel_machine(const svm_model& model, const Matrix& features, Kernel kernel) {
  const std::span rows(model.sv_indices, model.l);
  const auto gather_support_values = [&](const double* feature) {
    return map_to_vector(rows, [&](int row) { return feature[row - 1]; });
  };
  return {kernel,
          map_to_vector(features.columns, gather_support_values),
          {model.sv_coef[0], model.sv_coef[0] + model.l},
          -model.rho[0]};
}

// Thread-safe: the print callback is the only global state that libsvm's training uses.
KernelMachine train_svm(const Matrix& features, std::vector<double> target, Kernel kernel,
                        const svm_parameter& parameters) {
  static std::once_flag silence_flag;
  std::call_once(silence_flag, svm_set_print_string_function, [](const char*) {});
  std::vector<svm_node> nodes;
  nodes.reserve(features.row_count * (features.columns.size() + 1));
  std::vector<svm_node*> rows;
  for (std::size_t row = 0; row < features.row_count; ++row) {
    rows.push_back(nodes.data() + nodes.size());
    for (int i = 0; i < std::ssize(features.columns); ++i)
      nodes.push_back({i + 1, features.columns[i][row]});
    nodes.push_back({-1, 0});
  }
  const svm_problem problem{static_cast<int>(rows.size()), target.data(), rows.data()};
  const auto release = [](svm_model* model) { svm_free_and_destroy_model(&model); };
  const std::unique_ptr<svm_model, decltype(release)> model(svm_train(&problem, &parameters));
  return to_kernel_machine(*model, features, kernel);
}

}  // namespace

KernelMachine fit_support_vector_regression(const Matrix& features, std::span<const double> target,
                                            Kernel kernel, double cost, double epsilon) {
  svm_parameter parameters = make_svm_parameters(EPSILON_SVR, kernel);
  parameters.C = cost;
  parameters.p = epsilon;
  return train_svm(features, {target.begin(), target.end()}, kernel, parameters);
}

KernelMachine fit_one_class_svm(const Matrix& features, Kernel kernel, double nu) {
  svm_parameter parameters = make_svm_parameters(ONE_CLASS, kernel);
  parameters.nu = nu;
  return train_svm(features, std::vector(features.row_count, 1.0), kernel, parameters);
}

}  // namespace thalweg::ml
