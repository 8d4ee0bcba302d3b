declare function SwaggerUIBundle(options: object): void;

// Without a validator, no other host hears of the document.
SwaggerUIBundle({ url: "openapi.yaml", dom_id: "#reference", deepLinking: true, validatorUrl: null });
