"""Protecting a project with a passphrase: scrypt for the key, AES-256-GCM for the data."""

import hmac
import secrets
import unicodedata

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

from socialink.data.project.format import ENCRYPTED, WrongPassphrase
from socialink.errors import InputError

_COST = 17
_SALT, _CHECK, _NONCE, _TAG = 16, 16, 12, 16
# AES-GCM takes under 2 GB at a time, and holds other threads up meanwhile.
_PIECE = 1 << 24


def _keys(passphrase: str, salt: bytes) -> tuple[AESGCM, bytes]:
    """The cipher, and a check value that tells a wrong passphrase from a damaged file."""
    typed = unicodedata.normalize("NFKC", passphrase).encode(errors="surrogateescape")
    derived = Scrypt(salt, 32 + _CHECK, 2**_COST, 8, 1).derive(typed)
    return AESGCM(derived[:32]), derived[32:]


def _nonce(number: int, last: bool) -> bytes:
    # Each save has a new salt, and so a new key. Marking the last piece shows up a file that was cut short.
    return number.to_bytes(_NONCE - 1, "big") + bytes([last])


def encrypted(plain: memoryview, passphrase: str) -> list[bytes]:
    salt = secrets.token_bytes(_SALT)
    cipher, check = _keys(passphrase, salt)
    starts = range(0, len(plain), _PIECE)
    return [ENCRYPTED + salt + check] + [
        cipher.encrypt(_nonce(number, start == starts[-1]), plain[start : start + _PIECE], ENCRYPTED)
        for number, start in enumerate(starts)
    ]


def decrypted(stored: bytes, passphrase: str, name: str) -> bytes:
    rest = memoryview(stored)[len(ENCRYPTED) :]
    salt, check, body = bytes(rest[:_SALT]), bytes(rest[_SALT : _SALT + _CHECK]), rest[_SALT + _CHECK :]
    if not len(body):
        raise InputError(f"{name} is damaged: it was cut short.")
    cipher, expected = _keys(passphrase, salt)
    if not hmac.compare_digest(check, expected):
        raise WrongPassphrase(f"That is not the passphrase of {name}.")
    starts = range(0, len(body), _PIECE + _TAG)
    try:
        return b"".join(
            cipher.decrypt(
                _nonce(number, start == starts[-1]), body[start : start + _PIECE + _TAG], ENCRYPTED
            )
            for number, start in enumerate(starts)
        )
    except InvalidTag:
        raise InputError(f"{name} is damaged: it was changed or cut short after it was saved.") from None
