"""Scores as text, rounded alike everywhere."""


def decimal(share: float) -> str:
    """Two places, never rounded up to a perfect score."""
    return f"{min(share, 0.99) if share < 1 - 1e-9 else share:.2f}"


def percent(share: float) -> str:
    return f"{float(decimal(share)):.0%}"
