"""How a seed is promised, and the dice that follow from it."""

import hmac
from hashlib import sha256


def promise(seed: str) -> str:
    """The hash that a commit publishes of the next one's seed."""
    return sha256(bytes.fromhex(seed)).hexdigest()


def face(seed: bytes, command_id: str, number: int, sides: int) -> int:
    """What die `number` of a commit shows."""
    return int.from_bytes(hmac.new(seed, f"{command_id}:{number}".encode(), "sha256").digest()) % sides + 1


def blind_face(seed: bytes, command_id: str, salt: str, number: int, sides: int) -> int:
    """What blind die `number` shows. `salt` is that of the commit before, which the table never sees."""
    return face(seed + salt.encode(), command_id, number, sides)
