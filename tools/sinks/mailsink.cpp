#include "libfilter/cli/tool.hpp"
#include "tools/services/mail/sinks.hpp"

namespace filter {
namespace {

Stages make(const Arguments& arguments) {
  // Not repeated in the message, as it may be a URL with a password.
  if (!arguments.operands().empty()) fail_usage("this takes only options; quote a text that has spaces");
  for (const std::string_view name : {"smtp", "from", "to", "subject"}) {
    if (!arguments.has(name)) fail_usage("give --{}; --help shows how", name);
  }
  if (!arguments.has("body") && !arguments.has("attach"))
    fail_usage("give --body for a mail per record, or --attach for one mail");
  arguments.exclusive({"no-tls", "cacert"});

  const auto text = [&](std::string_view name) { return arguments.text(name).value_or(""); };
  const mail::ServerOptions server = {text("smtp"), arguments.text("user"), arguments.text("cacert"),
                                      arguments.has("no-tls")};
  const mail::FormLetter letter(text("from"), arguments.all("to"), text("subject"), text("body"));
  return arguments.has("attach") ? make_attachment_sink(server, letter, text("attach"))
                                 : make_mail_merge(server, letter);
}

}  // namespace

Tool mailsink_tool() {
  return {"mailsink",
          Role::sink,
          "send a mail for each record, or one with an attachment",
          "",
          "csvsrc due.csv | mailsink --smtp \"$SMTP\" --from shop@example.com \\\n"
          "    --to '{email}' --subject 'Order {id}' --body 'Dear {name}, ...'",
          {
              {"smtp", 0, "URL", "smtp://HOST[:PORT] (STARTTLS) or smtps://HOST[:PORT]"},
              {"from", 0, "ADDRESS", "the sender"},
              {"to", 0, "ADDRESSES", "the recipients, with commas"},
              {"subject", 0, "TEXT", "like the addresses and the body, may hold {field}"},
              {"body", 0, "TEXT", "plain text"},
              {"attach", 0, "NAME", "send one mail, with standard input as this file"},
              {"user", 0, "NAME", "log in, with SLUICE_SMTP_PASSWORD or ~/.netrc"},
              {"cacert", 0, "FILE", "trust these certificates, not the system's"},
              {"no-tls", 0, "", "send in the clear, without a login"},
          },
          make,
          [](const Arguments& arguments) { return arguments.has("attach"); }};
}

}  // namespace filter
