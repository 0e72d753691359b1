import type { Runtime } from '~/services/runtime/runtime';

declare module '@remix-run/node' {
  interface AppLoadContext {
    runtime: Runtime;
    nonce: string;
    /** The client's, as far as limits tell clients apart. */
    address: string;
  }
}
