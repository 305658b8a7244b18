import { StoreError } from '../store.ts';

export interface Credentials {
  accessKeyId: string;
  secretAccessKey: string;
  sessionToken?: string;
}

type Provider = () => Promise<Credentials>;

/** For each request that a provider makes. It takes no signal, so this bounds how long one can delay an exit. */
const PROVIDER_MS = 3000;

async function loadChain(): Promise<Provider> {
  const { defaultProvider } = await import('@aws-sdk/credential-provider-node');
  const requestHandler = { requestTimeout: PROVIDER_MS, throwOnRequestTimeout: true };
  return defaultProvider({ clientConfig: { requestHandler } });
}

/** Without credentials of our own settings, AWS's provider chain finds some, and renews them before they expire. */
export function credentialProvider(given: Credentials | undefined): Provider {
  if (given) return async () => given;
  let chain: Promise<Provider> | undefined;
  return async () => {
    try {
      return await (
        await (chain ??= loadChain())
      )();
    } catch (cause) {
      const remedy =
        'set TEXKILN_S3_ACCESS_KEY_ID and TEXKILN_S3_SECRET_ACCESS_KEY, or give the process a role';
      throw new StoreError('backend-unavailable', `the storage for batches has no credentials; ${remedy}`, {
        cause,
      });
    }
  };
}
