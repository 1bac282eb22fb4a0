"""What a model costs: the profile's own prices, or else the list prices that genai-prices carries."""

import functools

from apps.llm.interface import Price
from apps.llm.models import ModelProfile
from apps.llm.registry import PROVIDERS

FREE = Price(0, 0, 0, 0)
SAMPLE = 1_000  # tokens: below every tier for long prompts, as Plenum's prompts are


def price_of(profile: ModelProfile, model: str) -> Price | None:
    if profile.is_local:
        return FREE
    info = PROVIDERS[profile.provider]
    if model == profile.model and profile.input_price is not None and profile.output_price is not None:
        plain = profile.input_price
        read = plain if profile.cached_price is None else profile.cached_price
        write = plain * info.cache_write_factor
        return Price(plain, read, write, profile.output_price)
    return _listed(info.price_list, model) if info.price_list else None


@functools.lru_cache(maxsize=256)
def _listed(price_list: str, model: str) -> Price | None:
    from genai_prices import Usage, calc_price  # slow to load, and workers never need it

    def rate(**tokens: int) -> float:
        found = calc_price(Usage(**tokens), model, provider_id=price_list)
        return float(found.total_price * 1_000_000 / SAMPLE)

    try:
        return Price(
            rate(input_tokens=SAMPLE),
            rate(input_tokens=SAMPLE, cache_read_tokens=SAMPLE),
            rate(input_tokens=SAMPLE, cache_write_tokens=SAMPLE),
            rate(output_tokens=SAMPLE),
        )
    except LookupError:
        return None
