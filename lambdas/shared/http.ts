import middy from '@middy/core';
import type { APIGatewayProxyEventV2, APIGatewayProxyStructuredResultV2, Context } from 'aws-lambda';
import type { Route } from '../../lib/api/route.js';
import { errorResponse, serve } from '../../lib/api/serve.js';
import { openServices } from './services.js';

type HttpHandler = (event: APIGatewayProxyEventV2, context: Context) => Promise<APIGatewayProxyStructuredResultV2>;

export function httpHandler(routes: Route[]): HttpHandler {
  return middy<APIGatewayProxyEventV2, APIGatewayProxyStructuredResultV2>({ timeoutEarlyInMillis: 0 })
    .onError((request) => {
      request.response = errorResponse(request.error);
    })
    .handler(async (event) =>
      serve(routes, await openServices(), {
        method: event.requestContext.http.method,
        path: event.rawPath,
        query: event.rawQueryString,
        headers: event.headers,
        body: Buffer.from(event.body ?? '', event.isBase64Encoded ? 'base64' : 'utf8'),
      }),
    );
}
