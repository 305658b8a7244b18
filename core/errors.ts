/** Every error code, with the HTTP status that the service answers it with. Codes are stable. */
export const ERROR_STATUS = {
  'bad-option': 400,
  'bad-request': 400,
  unauthorized: 401,
  'not-found': 404,
  conflict: 409,
  'over-limit': 413,
  'unknown-file-type': 415,
  'unsupported-file': 415,
  'broken-file': 422,
  'non-finite': 422,
  'out-of-range': 422,
  'strict-warning': 422,
  'low-psnr': 422,
  busy: 429,
  'oracle-mismatch': 500,
  internal: 500,
  'backend-unavailable': 503,
  timeout: 504,
  'storage-full': 507,
} as const;

export type ErrorCode = keyof typeof ERROR_STATUS;

/** A failure that the caller can act on. The message gives the value, the limit and the remedy. */
export class TexkilnError extends Error {
  override readonly name = 'TexkilnError';
  readonly code: ErrorCode;
  /** JSON that belongs to the failure, such as the `report` of an `oracle-mismatch`. */
  readonly data: Record<string, unknown>;

  constructor(
    code: ErrorCode,
    message: string,
    options: { cause?: unknown; data?: Record<string, unknown> } = {},
  ) {
    super(message, 'cause' in options ? { cause: options.cause } : undefined);
    this.code = code;
    this.data = options.data ?? {};
  }
}

/** Refuses an option's value, or a combination of them. */
export function refuse(message: string): never {
  throw new TexkilnError('bad-option', message);
}

/** Something that did not stop the job: a stable code and a sentence. */
export interface Warning {
  code: string;
  message: string;
}

/** A reader's warning may end by advising options of a job, which `compare` and `extract` do not have. */
export function withoutAdvice(warning: Warning): Warning {
  return { ...warning, message: warning.message.replace(/; [^;]*\bgive \w+=[^;]*$/, '') };
}

interface Strictness {
  strict?: boolean;
  allow?: string[];
}

/** The warnings that fail a job with these options. */
export function strictWarnings({ strict, allow = [] }: Strictness, warnings: Warning[]): Warning[] {
  return strict
    ? warnings.filter(({ code }) => !allow.some((allowed) => allowed.toLowerCase() === code))
    : [];
}

export function failIfStrict(options: Strictness, all: Warning[], subject = 'job'): void {
  const warnings = strictWarnings(options, all);
  if (warnings.length === 0) return;
  const list = warnings.map(({ code, message }) => `${code}: ${message}`).join('. ');
  const message = `strict is set, and the ${subject} has warnings that allow does not list. ${list}`;
  throw new TexkilnError('strict-warning', message, { data: { warnings } });
}
