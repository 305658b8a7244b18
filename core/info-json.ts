/** A file's description as the command and the service give it: with the length of its profile, and not the profile. */
export function infoJson<Info extends { icc?: Uint8Array }>({
  icc,
  ...info
}: Info): Omit<Info, 'icc'> & { iccBytes?: number } {
  return { ...info, iccBytes: icc?.length };
}
