"""What a form says of a wrong value, in place of Django's “Ensure this value is greater than or equal to”."""

from decimal import Decimal

from django import forms

NOT_ON_OFFER = "That is not on offer. It may have been removed since you opened this page. Choose another."


def reword() -> None:
    """Sets the messages of every form, the admin's too. A field's own still come first."""
    forms.Field.default_error_messages.update(
        required="This cannot be left empty.",
        min_value="Enter %(limit_value)s or more.",
        max_value="Enter %(limit_value)s or less.",
        max_length="This has %(show_value)d characters, and the limit is %(limit_value)d. Shorten it.",
        null_characters_not_allowed="This holds an invisible character that cannot be stored. Type it again.",
    )
    forms.SlugField.default_error_messages = {"invalid": "Use only letters, digits, hyphens and underscores."}
    for field in (forms.ChoiceField, forms.MultipleChoiceField):
        field.default_error_messages["invalid_choice"] = "“%(value)s” is not on offer. Choose another."
    for row_field in (forms.ModelChoiceField, forms.ModelMultipleChoiceField):
        row_field.default_error_messages["invalid_choice"] = NOT_ON_OFFER


def range_messages(least: float, most: float) -> dict[str, str]:
    """A number field's `error_messages`, with its bounds as people write them: 0.000001, never 1e-06."""
    said = f"Enter a number from {_written(least)} to {_written(most)}."
    return {"min_value": said, "max_value": said}


def _written(number: float) -> str:
    return f"{Decimal(str(number)).normalize():,f}"
