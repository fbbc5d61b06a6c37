export { type ErrorCode, ProbesealError } from './schema/errors.ts';
