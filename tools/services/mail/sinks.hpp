#pragma once

#include <string>

#include "libfilter/driver/stage.hpp"
#include "tools/services/mail/form_letter.hpp"
#include "tools/services/mail/smtp.hpp"

namespace filter::mail {

// One mail for each record. As mail cannot be taken back, none goes before the input has ended well, or
// paused.
Stages make_mail_merge(const ServerOptions& server, FormLetter letter);

// One mail, with standard input as the file `name`. Records are written as fsink would write that file.
Stages make_attachment_sink(const ServerOptions& server, const FormLetter& letter, const std::string& name);

}  // namespace filter::mail
