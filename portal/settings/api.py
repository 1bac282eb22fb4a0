"""The part of the settings that shapes the API and its description."""

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "apps.accounts.rest.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "apps.accounts.rest.defaults.LenientNegotiation",
    "DEFAULT_PAGINATION_CLASS": "apps.accounts.rest.defaults.Pagination",
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_THROTTLE_CLASSES": ["rest_framework.throttling.UserRateThrottle"],
    "DEFAULT_THROTTLE_RATES": {"user": "6000/minute"},
    "DEFAULT_SCHEMA_CLASS": "apps.accounts.rest.schema.AutoSchema",
    "DEFAULT_METADATA_CLASS": None,
    "EXCEPTION_HANDLER": "apps.accounts.errors.explain",
}

_ERROR = {
    "type": "object",
    "required": ["detail"],
    "additionalProperties": False,
    "properties": {
        "detail": {"type": "string", "description": "The cause, in a sentence."},
        "errors": {"type": "object", "description": "For bad input: what is wrong with each field."},
    },
}

SPECTACULAR_SETTINGS = {
    "TITLE": "Plenum",
    "DESCRIPTION": "What the pages do, for scripts. A request sent from this page is real, and made as you.",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "COMPONENT_SPLIT_PATCH": False,  # a change may still need its `version`
    "POSTPROCESSING_HOOKS": [],  # choices stay beside their fields
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "APPEND_COMPONENTS": {"schemas": {"Error": _ERROR}},
}
