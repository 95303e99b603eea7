#pragma once

#include "rs/long_run/attractors.hpp"
#include "output/report.hpp"

namespace microtome::report {

/// Runs a search when it is first asked, and passes on each attractor at once, so that reports can stream.
class AttractorFeed {
 public:
  using Visit = std::function<void(const analysis::Attractor&)>;

  /// With `is_read_again`, the attractors are also kept. The arguments must outlive the feed.
  AttractorFeed(const rs::Model& model, const analysis::AttractorOptions& options, const Budget& budget,
                bool is_read_again)
      : model_(model), options_(options), budget_(budget), keeps_(is_read_again) {}

  void for_each(const Visit& visit);
  const rs::Model& model() const { return model_; }
  const analysis::AttractorOptions& options() const { return options_; }
  /// Once the search has ended: the limit that cut it short, if one did.
  const std::string& limit() const { return limit_; }

 private:
  const rs::Model& model_;
  const analysis::AttractorOptions& options_;
  const Budget& budget_;
  bool keeps_;
  bool searched_ = false;
  std::vector<analysis::Attractor> kept_;
  std::string limit_;
};

/// The text lists at most `top` attractors, and counts the rest.
Report attractors_report(AttractorFeed& feed, std::size_t top);

}  // namespace microtome::report
