import type { Failure, FailureCode } from '../../../schemas/types.gen.ts';

/** A Failure that can be thrown. */
export class Fault extends Error {
  constructor(
    readonly code: FailureCode,
    message: string,
    readonly ref?: string,
  ) {
    super(message);
  }
}

export function failureOf(error: unknown): Failure {
  if (error instanceof Fault) return { code: error.code, message: error.message, ref: error.ref };
  return { code: 'internal', message: error instanceof Error ? error.message : String(error) };
}
