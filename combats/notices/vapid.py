"""The key by which push services know this site (RFC 8292)."""

from functools import lru_cache

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.utils.crypto import salted_hmac
from django.utils.http import urlsafe_base64_encode


def private_key() -> ec.EllipticCurvePrivateKey:
    """It comes from the secret key, which all workers share and every backup holds."""
    return _derived(salted_hmac("notices.vapid", "", algorithm="sha256").digest())


@lru_cache(maxsize=1)
def _derived(seed: bytes) -> ec.EllipticCurvePrivateKey:
    # Halved, to stay under the curve's order.
    return ec.derive_private_key(int.from_bytes(seed) // 2 + 1, ec.SECP256R1())


def public_key() -> str:
    point = private_key().public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return urlsafe_base64_encode(point)
