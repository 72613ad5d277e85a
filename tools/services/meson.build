# Each client is a library of its own, so that a tool loads only what it talks to.
service_table = {
  'mail': [
    dependency('libcurl'),
    files(
      'mail/attachment_sink.cpp',
      'mail/form_letter.cpp',
      'mail/mail_merge.cpp',
      'mail/message.cpp',
      'mail/smtp.cpp',
    ),
  ],
  'postgres': [
    dependency('libpq', include_type: 'system'),
    files(
      'postgres/connection.cpp',
      'postgres/copy_format.cpp',
      'postgres/cursor.cpp',
      'postgres/database.cpp',
      'postgres/writers.cpp',
    ),
  ],
  'remote': [
    [dependency('libcurl'), dependency('librabbitmq', include_type: 'system'), dependency('openssl')],
    files(
      'queue/amqp.cpp',
      'queue/amqp_address.cpp',
      'queue/amqp_connection.cpp',
      'queue/aws_settings.cpp',
      'queue/broker.cpp',
      'queue/sqs.cpp',
      'queue/sqs_client.cpp',
      'remote/exchange.cpp',
      'remote/manager.cpp',
      'remote/messages.cpp',
      'remote/termination.cpp',
      'remote/worker.cpp',
    ),
  ],
}

services = {}
foreach name, parts : service_table
  client = static_library(name, parts[1], cpp_pch: precompiled, dependencies: [libfilter, parts[0]])
  services += {name: declare_dependency(link_with: client, dependencies: parts[0])}
endforeach
