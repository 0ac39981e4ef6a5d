#include "ml/unsupervised/umap/epoch.hpp"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ml/unsupervised/umap/epoch.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace thalweg::ml::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<float, lane_group_size> d;
constexpr hn::RebindToSigned<decltype(d)> int_tag;
using Vector = hn::Vec<decltype(d)>;

// At embedded distance r, two samples are neighbours with probability 1 / (1 + a r^2b).
constexpr float a = 1.577F, b = 0.895F;
constexpr float max_gradient = 4, repulsion_epsilon = 0.001F;
constexpr int negative_sample_count = 5;

struct PointVector {
  Vector x, y;
};

HWY_INLINE Vector broadcast(float value) { return hn::Set(d, value); }

// Returns `value`^b to within 1%, from the float's exponent and a quadratic correction. Highway's
// Log and Exp are several times slower, and round differently without fused multiply-add.
HWY_INLINE Vector approximate_pow_b(Vector value) {
  const auto compute_correction = [](Vector log) {
    const Vector fractional_part = log - hn::Floor(log);
    return broadcast(0.343F) * fractional_part * (broadcast(1) - fractional_part);
  };
  const Vector approximate_log =
      hn::ConvertTo(d, hn::BitCast(int_tag, value)) * broadcast(0x1p-23F);
  const Vector log = (approximate_log + compute_correction(approximate_log)) * broadcast(b) +
                     broadcast(127 * (1 - b));
  return hn::BitCast(d,
                     hn::ConvertTo(int_tag, (log - compute_correction(log)) * broadcast(0x1p23F)));
}

// Returns the clipped force on `point`. Positive values point away from `other`.
template <bool is_attractive>
HWY_INLINE PointVector compute_force(const PointVector& point, const PointVector& other) {
  const Vector x = point.x - other.x, y = point.y - other.y,
               squared_distance = x * x + y * y + broadcast(1e-12F);
  const Vector odds = broadcast(a) * approximate_pow_b(squared_distance);
  const Vector coefficient =
      is_attractive ? broadcast(-2 * b) * odds / (squared_distance * (broadcast(1) + odds))
                    : broadcast(2 * b) / ((squared_distance + broadcast(repulsion_epsilon)) *
                                          (broadcast(1) + odds));
  const auto clip = [](Vector step) {
    return hn::Min(hn::Max(step, broadcast(-max_gradient)), broadcast(max_gradient));
  };
  return {clip(coefficient * x), clip(coefficient * y)};
}

HWY_INLINE PointVector apply_step(const PointVector& from, const PointVector& step,
                                  Vector learning_rate) {
  return {from.x + learning_rate * step.x, from.y + learning_rate * step.y};
}

HWY_INLINE PointVector load_points(const Embedding& embedding, std::size_t first) {
  return {hn::LoadU(d, &embedding.x[first]), hn::LoadU(d, &embedding.y[first])};
}

// The other endpoints of a lane group's edges that are sampled in this epoch, indexed by slot and
// then by lane.
struct EdgeSchedule {
  std::vector<std::int32_t> partners;
  std::array<float, lane_group_size> counts{};

  void fill(const Epoch& epoch, std::size_t first) {
    counts = {};
    const float epoch_index = epoch.index;
    for (std::size_t lane = 0; lane < std::min(lane_group_size, epoch.graph.size() - first);
         ++lane) {
      const std::vector<Edge>& edges = epoch.graph[first + lane];
      partners.resize(std::max(partners.size(), edges.size() * lane_group_size));
      int slot = 0;
      for (const auto [sample, weight] : edges) {
        partners[slot * lane_group_size + lane] = sample;
        slot +=
            static_cast<int>((epoch_index + 1) * weight) - static_cast<int>(epoch_index * weight);
      }
      counts[lane] = slot;
    }
  }
};

// One random offset selects the negative samples of all lanes. The attraction is doubled, because
// in umap-learn the reverse edge also moves this sample.
HWY_INLINE void move_lanes(const Epoch& epoch, const EdgeSchedule& schedule, std::size_t first,
                           std::size_t lane) {
  const std::size_t sample_count = epoch.graph.size();
  const Vector counts = hn::LoadU(d, &schedule.counts[lane]);
  Random random = epoch.random.derive_stream(first);
  PointVector point = load_points(epoch.previous, first + lane);
  for (int slot = 0; !hn::AllFalse(d, broadcast(slot) < counts); ++slot) {
    const Vector learning_rate =
        hn::IfThenElseZero(broadcast(slot) < counts, broadcast(epoch.learning_rate));
    const auto partners = hn::LoadU(int_tag, &schedule.partners[slot * lane_group_size + lane]);
    const PointVector partner{hn::GatherIndex(d, epoch.previous.x.data(), partners),
                              hn::GatherIndex(d, epoch.previous.y.data(), partners)};
    const PointVector attracted = point =
        apply_step(point, compute_force<true>(point, partner), learning_rate + learning_rate);
    for (int negative_sample = 0; negative_sample < negative_sample_count; ++negative_sample) {
      const std::size_t other = first + 1 + random.uniform_int(sample_count - 1);
      const PointVector negative_point =
          load_points(epoch.previous, (other < sample_count ? other : other - sample_count) + lane);
      point = apply_step(point, compute_force<false>(attracted, negative_point), learning_rate);
    }
  }
  hn::StoreU(point.x, d, &epoch.next.x[first + lane]);
  hn::StoreU(point.y, d, &epoch.next.y[first + lane]);
}

}  // namespace

void move_samples(const Epoch& epoch, std::size_t begin, std::size_t end) {
  EdgeSchedule schedule;
  for (std::size_t first = begin; first < end; first += lane_group_size) {
    schedule.fill(epoch, first);
    for (std::size_t lane = 0; lane < lane_group_size; lane += hn::Lanes(d))
      move_lanes(epoch, schedule, first, lane);
  }
}

}  // namespace thalweg::ml::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thalweg::ml {

HWY_EXPORT(move_samples);

void move_samples(const Epoch& epoch, std::size_t begin, std::size_t end) {
  HWY_DYNAMIC_DISPATCH(move_samples)(epoch, begin, end);
}

}  // namespace thalweg::ml
#endif
