#pragma once

#include <memory>
#include <string>
#include <vector>

#include "libfilter/driver/stage.hpp"
#include "libfilter/formats/document.hpp"

namespace filter {

// Writes a file for each key, named by a PathTemplate. Until the input ends, the text only goes to one
// temporary file. Then all the files are written under hidden names, and last they are renamed. In a job,
// the text also goes to a journal, which is what the marks commit.
Stages make_keyed_sink(const std::string& path, const std::vector<Field>& keys,
                       std::shared_ptr<Document> document);

}  // namespace filter
