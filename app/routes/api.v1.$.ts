import { answerRest } from '../api/rest';
import { endpoint } from '../server/handlers.server';
export const action = endpoint('api', (scope, { request }) => answerRest(scope, request));

export const loader = action;
