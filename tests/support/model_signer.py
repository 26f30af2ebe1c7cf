"""A certificate authority whose signer uses the real `model-signing` package, offline."""

from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from model_signing import hashing, signing

_KEY_USAGES = [
    "digital_signature",
    "content_commitment",
    "key_encipherment",
    "data_encipherment",
    "key_agreement",
    "key_cert_sign",
    "crl_sign",
    "encipher_only",
    "decipher_only",
]


class Identity:
    """A key and its certificate, which is self-signed if there is no `issuer`."""

    def __init__(
        self,
        directory,
        name,
        issuer=None,
        *,
        is_ca=False,
        usage=None,
        curve=None,
        issued_days_ago=1,
    ):
        self.directory, self.issuer = directory, issuer
        self.key = ec.generate_private_key(curve or ec.SECP384R1())
        self.name = x509.Name.from_rfc4514_string(f"CN={name}")
        usage = usage or ("key_cert_sign" if is_ca else "digital_signature")
        issued_at = datetime.now(UTC) - timedelta(days=issued_days_ago)
        builder = (
            x509.CertificateBuilder()
            .subject_name(self.name)
            .issuer_name((issuer or self).name)
            .public_key(self.key.public_key())
            .serial_number(x509.random_serial_number())
            .not_valid_before(issued_at - timedelta(days=1000 * is_ca))
            .not_valid_after(issued_at + timedelta(days=30))
            .add_extension(x509.BasicConstraints(is_ca, None), critical=True)
            .add_extension(x509.KeyUsage(**{key: key == usage for key in _KEY_USAGES}), True)
        )
        if usage == "digital_signature":
            code_signing = x509.ExtendedKeyUsage([x509.OID_CODE_SIGNING])
            builder = builder.add_extension(code_signing, critical=True)
        self.certificate = builder.sign((issuer or self).key, hashes.SHA384())
        self.certificate_path = directory / f"{self.certificate.serial_number}.pem"
        self.certificate_path.write_bytes(self.certificate.public_bytes(serialization.Encoding.PEM))
        self.key_path = self.certificate_path.with_suffix(".key")
        self.key_path.write_bytes(
            self.key.private_bytes(
                serialization.Encoding.PEM,
                serialization.PrivateFormat.PKCS8,
                serialization.NoEncryption(),
            )
        )

    def issue_certificate(self, name, **options):
        return Identity(self.directory, name, self, **options)

    def list_issuer_paths(self):
        return (
            [self.issuer.certificate_path, *self.issuer.list_issuer_paths()] if self.issuer else []
        )

    def sign_directory(self, directory, *, ignored=(), algorithm="sha256", use_certificate=True):
        signature_path = directory / "skill.oms.sig"
        hashing_config = hashing.Config().use_file_serialization(hashing_algorithm=algorithm)
        hashing_config.set_ignored_paths(paths=[signature_path, *(directory / p for p in ignored)])
        config = signing.Config().set_hashing_config(hashing_config)
        if use_certificate:
            config.use_certificate_signer(
                private_key=self.key_path,
                signing_certificate=self.certificate_path,
                certificate_chain=self.list_issuer_paths(),
            )
        else:
            config.use_elliptic_key_signer(private_key=self.key_path)
        config.sign(directory, signature_path)
        return directory
