SwaggerUIBundle({
  url: "openapi.json",
  dom_id: "#reference",
  deepLinking: true,
  defaultModelsExpandDepth: 0, // there are hundreds
  validatorUrl: null, // or it would send the document's address to another host
});
