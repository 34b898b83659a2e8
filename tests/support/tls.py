"""Certificates, and a real nginx that ends TLS in front of the service."""

import socket
import subprocess
from contextlib import contextmanager

from tests.support.servers import free_port, program, wait_until

# Buffering is left on, as it is by default: the service has to ask for its stream to be spared.
NGINX = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    access_log off;
    client_body_temp_path body;
    proxy_temp_path proxy;
    fastcgi_temp_path fastcgi;
    scgi_temp_path scgi;
    uwsgi_temp_path uwsgi;
    server {{
        listen 127.0.0.1:{port} ssl http2;
        ssl_certificate {certificate};
        ssl_certificate_key {key};
        location /kiledger/ {{ proxy_pass {url}/; }}
    }}
}}
"""


def certify(folder, name, *by):
    """Write `name.pem` and `name.key`."""
    files = "-out", folder / f"{name}.pem", "-keyout", folder / f"{name}.key"
    key = "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"
    command = program("openssl", "openssl"), "req", "-x509", "-subj", f"/CN={name}"
    subprocess.run([*command, *key, *files, *by], check=True, capture_output=True)
    return str(files[1]), str(files[3])


@contextmanager
def behind_tls(url, folder):
    """Yields the service's URL through the proxy, which has HTTP/2 and a path of its own."""
    port, (certificate, key) = free_port(), certify(folder, "proxy")
    config, log = folder / "nginx.conf", folder / "nginx.log"
    config.write_text(NGINX.format(port=port, certificate=certificate, key=key, url=url))
    command = program("nginx", "nginx-light"), "-p", folder, "-c", config, "-e", log

    def listens():
        assert nginx.poll() is None, log.read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen(command) as nginx:
        try:
            wait_until(listens, "nginx to start")
            yield f"https://127.0.0.1:{port}/kiledger"
        finally:
            nginx.kill()
