#pragma once

#include "output/report.hpp"
#include "rs/long_run/attractors.hpp"

namespace microtome::rs {

/// Runs a search when it is first asked, and passes on each attractor at once, so that reports can stream.
class AttractorFeed {
 public:
  using Visit = std::function<void(const Attractor&)>;

  /// With `is_read_again`, the attractors are also kept. The arguments must outlive the feed.
  AttractorFeed(const Model& model, const AttractorOptions& options, const Budget& budget, bool is_read_again)
      : model_(model), options_(options), budget_(budget), keeps_(is_read_again) {}

  void for_each(const Visit& visit);
  const Model& model() const { return model_; }
  const AttractorOptions& options() const { return options_; }
  /// Once the search has ended: the limit that cut it short, if one did.
  const std::string& limit() const { return limit_; }

 private:
  const Model& model_;
  const AttractorOptions& options_;
  const Budget& budget_;
  bool keeps_;
  bool searched_ = false;
  std::vector<Attractor> kept_;
  std::string limit_;
};

/// The text lists at most `top` attractors, and counts the rest.
Report attractors_report(AttractorFeed& feed, std::size_t top);

}  // namespace microtome::rs
