"""How forms are drawn on pages."""

from django.forms.renderers import TemplatesSetting


class Renderer(TemplatesSetting):
    """The renderer that draws every form with the site's own template."""

    form_template_name = "parts/form.html"
