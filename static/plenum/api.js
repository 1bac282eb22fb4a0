// In a file of its own, since the site's policy allows no inline script.
const page = document.getElementById("api");

SwaggerUIBundle({
  domNode: page,
  url: page.dataset.schema,
  docExpansion: "none",
  syntaxHighlight: false, // its colours are too faint
  defaultModelsExpandDepth: -1,
  validatorUrl: null, // or it would send the description to another site
  requestInterceptor(request) {
    if (request.method && request.method !== "GET") request.headers["X-CSRFToken"] = page.dataset.csrf;
    return request;
  },
});

// Swagger UI leaves its fields unnamed, and its examples out of the keyboard's reach.
new MutationObserver(() => {
  for (const each of page.querySelectorAll("pre:not(.version, [tabindex])")) each.tabIndex = 0;
  for (const each of page.querySelectorAll(":is(select, input, textarea):not([aria-label], [id])")) {
    const row = each.closest("tr")?.dataset;
    each.setAttribute("aria-label", row?.paramName ?? row?.propertyName ?? "Body of the request");
  }
}).observe(page, { childList: true, subtree: true });
