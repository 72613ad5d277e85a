"""Throwaway message brokers on loopback: RabbitMQ, and moto in place of SQS.

As a program, it starts them and runs its arguments as a command, with these variables set:

    TEST_AMQP, TEST_AMQPS   the URLs of RabbitMQ, without and with TLS; add /NAME for a queue
    TEST_RABBITMQ           a file with its process id; if that is stopped, it starts again
    AWS_*                   for a moto that takes any credentials
    TEST_STRICT_SQS         the URL of one that has TLS, and checks signatures
    TEST_AWS_CREDENTIALS    a file of credentials for that one, with the profiles default and role
    TEST_BROKER_CERTIFICATE the file of the certificate of both
"""
import json
import os
import re
import secrets
import shutil
import ssl
import subprocess
import tempfile
import urllib.parse
import urllib.request
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from serving import (daemon, find_program, free_port, from_conda_forge, is_listening,
                     make_certificate, run_as_program)

RABBITMQ_SETTINGS = """\
listeners.tcp.1 = 127.0.0.1:{port}
listeners.ssl.1 = 127.0.0.1:{tls_port}
ssl_options.certfile = {identity}
ssl_options.keyfile = {identity}
ssl_options.verify = verify_none
distribution.listener.interface = 127.0.0.1
default_user = sluice
default_pass = {password}
max_message_size = 16777216
"""


@contextmanager
def rabbitmq(folder: Path, identity: Path) -> Iterator[dict[str, str]]:
    port, tls_port, names_port = free_port(), free_port(), free_port()
    password = "secret" + secrets.token_hex(8)
    (folder / "rabbitmq.conf").write_text(RABBITMQ_SETTINGS.format(
        port=port, tls_port=tls_port, identity=identity, password=password))
    (folder / "plugins").write_text("[].\n")
    variables = {
        "HOME": str(folder),
        "ERL_EPMD_PORT": str(names_port),
        "RABBITMQ_CONF_ENV_FILE": str(folder / "none"),
        "RABBITMQ_ADVANCED_CONFIG_FILE": str(folder / "none.config"),
        "RABBITMQ_CONFIG_FILE": str(folder / "rabbitmq.conf"),
        "RABBITMQ_ENABLED_PLUGINS_FILE": str(folder / "plugins"),
        "RABBITMQ_MNESIA_BASE": str(folder / "data"),
        "RABBITMQ_LOG_BASE": str(folder),
        "RABBITMQ_LOGS": "-",
        "RABBITMQ_PID_FILE": str(folder / "rabbitmq.pid"),
        "RABBITMQ_NODENAME": "test@localhost",
        "RABBITMQ_DIST_PORT": str(free_port()),
        # Erlang's idle threads would otherwise spin, on the cores that the tests need.
        "RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS":
            "-start_epmd false +sbwt none +sbwtdcpu none +sbwtdio none "
            "-kernel inet_dist_use_interface {127,0,0,1}",
    }
    names = [find_program("epmd"), "-address", "127.0.0.1", "-port", str(names_port)]
    # Not the one on PATH, which changes to the system's user and folders.
    server = find_program("rabbitmq-server", "/usr/lib/rabbitmq/bin")
    with daemon(names, folder / "epmd.log", {}, lambda: is_listening(names_port)), \
         daemon(["sh", "-c", 'while "$0"; do :; done', server], folder / "rabbitmq.log", variables,
                lambda: is_listening(port) and is_listening(tls_port)):
        yield {"TEST_AMQP": f"amqp://sluice:{password}@127.0.0.1:{port}",
               "TEST_AMQPS": f"amqps://sluice:{password}@127.0.0.1:{tls_port}",
               "TEST_RABBITMQ": variables["RABBITMQ_PID_FILE"]}


def aws_variables(folder: Path, url: str) -> dict[str, str]:
    """They keep the user's own account, and any metadata address, out of it."""
    return {"AWS_ENDPOINT_URL": url, "AWS_REGION": "us-east-1",
            "AWS_ACCESS_KEY_ID": "any", "AWS_SECRET_ACCESS_KEY": "any",
            "AWS_CONFIG_FILE": str(folder / "none"),
            "AWS_SHARED_CREDENTIALS_FILE": str(folder / "none"),
            "AWS_EC2_METADATA_DISABLED": "true", "no_proxy": "127.0.0.1,localhost"}


@contextmanager
def moto(folder: Path, identity: Path | None = None,
         free_calls: int | None = None) -> Iterator[str]:
    """Yields its URL. After `free_calls`, it checks each signature and permission."""
    server = shutil.which("moto_server") or from_conda_forge("moto", ["moto"]) / "moto_server"
    port = free_port()
    url = f"{'https' if identity else 'http'}://127.0.0.1:{port}"
    command = [str(server), "-H", "127.0.0.1", "-p", str(port)]
    if identity:
        command += ["-c", str(identity), "-k", str(identity)]
    variables = aws_variables(folder, url)
    if free_calls:
        variables["INITIAL_NO_AUTH_ACTION_COUNT"] = str(free_calls)
    with daemon(command, folder / f"moto-{port}.log", variables, lambda: is_listening(port)):
        yield url


def make_credentials(url: str, certificate: Path) -> str:
    """Makes a user and a role in six calls, and returns their credentials as a file has them."""
    opener = urllib.request.build_opener(
        urllib.request.ProxyHandler({}),
        urllib.request.HTTPSHandler(context=ssl.create_default_context(cafile=certificate)))

    def call(service: str, action: str, **members: str) -> dict[str, str]:
        # moto learns from this header which service is meant.
        scope = f"AWS4-HMAC-SHA256 Credential=any/20240101/us-east-1/{service}/aws4_request"
        body = urllib.parse.urlencode({"Action": action, **members}).encode()
        with opener.open(urllib.request.Request(url, body, {"Authorization": scope})) as answer:
            return dict(re.findall(r"<(\w+)>([^<]+)</", answer.read().decode()))

    policy = json.dumps({"Version": "2012-10-17",
                         "Statement": [{"Effect": "Allow", "Action": "sqs:*", "Resource": "*"}]})
    call("iam", "CreateUser", UserName="sluice")
    call("iam", "PutUserPolicy", UserName="sluice", PolicyName="queues", PolicyDocument=policy)
    user = call("iam", "CreateAccessKey", UserName="sluice")
    role = call("iam", "CreateRole", RoleName="sluice", AssumeRolePolicyDocument="{}")
    call("iam", "PutRolePolicy", RoleName="sluice", PolicyName="queues", PolicyDocument=policy)
    session = call("sts", "AssumeRole", RoleArn=role["Arn"], RoleSessionName="test")
    return (f"[default]\naws_access_key_id = {user['AccessKeyId']}\n"
            f"aws_secret_access_key = {user['SecretAccessKey']}\n\n"
            f"[role]\naws_access_key_id = {session['AccessKeyId']}\n"
            f"aws_secret_access_key = {session['SecretAccessKey']}\n"
            f"aws_session_token = {session['SessionToken']}\n")


def run_with_brokers(command: list[str]) -> int:
    for name in [name for name in os.environ if name.startswith(("AWS_", "RABBITMQ_"))]:
        del os.environ[name]
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="sluice-brokers-")))
        certificate, identity = make_certificate(folder)
        variables = stack.enter_context(rabbitmq(folder, identity))
        variables |= aws_variables(folder, stack.enter_context(moto(folder)))
        strict = stack.enter_context(moto(folder, identity, free_calls=6))
        (folder / "credentials").write_text(make_credentials(strict, certificate))
        variables |= {"TEST_STRICT_SQS": strict,
                      "TEST_AWS_CREDENTIALS": str(folder / "credentials"),
                      "TEST_BROKER_CERTIFICATE": str(certificate)}
        status = subprocess.run(command, env=os.environ | variables).returncode
    return status


if __name__ == "__main__":
    run_as_program(run_with_brokers, __doc__)
