"""OpenAPI and AsyncAPI documents, made from the registry of routes and the structs themselves."""
