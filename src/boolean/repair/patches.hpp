// A repair as changes to the user's own files.
#pragma once

#include "boolean/repair/edits.hpp"
#include "support/patch.hpp"

namespace microtome::boolean {

/// Whether a file in this format has a line for each rule or reaction, which can be changed in its place.
bool is_patchable(std::string_view format);

/// The first patch is for the model's file. A name that is mended in a file of contexts adds one for that file.
std::vector<Patch> patches_of(const rs::Model& original, const Draft& draft, std::string_view format,
                              const Budget& budget);

/// For any other format: each changed rule or reaction in our own notation, with the line that it has in the file.
std::vector<ChangedLine> changes_in_own_notation(const rs::Model& original, const Draft& draft,
                                                 const Budget& budget);

/// Whether a model that was read from a patched file has the draft's rules or reactions.
bool reads_back(const rs::Model& read, const Draft& draft);

// These two are the halves of patches_of.
void patch_rules(const rs::Model& original, const Draft& draft, bool lists_regulations, Patch& patch,
                 const Budget& budget);
void patch_reactions(const rs::Model& original, const Draft& draft, bool is_rxs, Patch& patch);

}  // namespace microtome::boolean
