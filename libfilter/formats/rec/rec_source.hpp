#pragma once

#include <memory>
#include <string>

#include "libfilter/driver/stage.hpp"
#include "libfilter/io/descriptor.hpp"

namespace filter {

class FrameReader;
class Input;

// Reads the record stream from a pipe or a saved file. "-" is standard input.
std::unique_ptr<Source> make_rec_source(const std::string& path);
std::unique_ptr<Source> make_rec_source(Descriptor descriptor, std::string name);

// Their next(), for a source that has to look at the input first. `frames` reads `input`.
Source::Task claim_frame(FrameReader& frames, const Input& input);

}  // namespace filter
