import { Reply, type Route, route } from '../route.js';

export const openApiRoute = (routes: () => Route[]): Route =>
  route({
    id: 'getOpenApi',
    method: 'GET',
    path: '/v1/openapi.json',
    summary: 'This API as OpenAPI 3.1, with each template’s data',
    access: 'public',
    async handle({ services: { spec, settings } }) {
      // Loaded late, so that no other request's cold start pays for the response schemas.
      const { openApiDocument } = await import('./document.js');
      const headers = { 'cache-control': 'public, max-age=300', 'access-control-allow-origin': '*' };
      return new Reply(200, openApiDocument(routes(), spec, settings.publicUrl ?? '/'), headers);
    },
  });
