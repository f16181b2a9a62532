"""Self-made certificates for loopback."""

import ssl
import subprocess

from tests.support.programs import require_program


def issue(tls_cert, tls_key, key_option="-nodes"):
    """Write a new certificate, and return a client's context that trusts only that one."""
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -subj /CN=test"
    options = "-addext", "subjectAltName=IP:127.0.0.1,IP:::1", *key_option.split()
    command = [require_program("openssl"), *request.split(), *options]
    subprocess.run(
        [*command, "-out", tls_cert, "-keyout", tls_key], check=True, capture_output=True
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_verify_locations(tls_cert)
    return context
