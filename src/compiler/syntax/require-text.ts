/** Takes a file that was decoded as UTF-8, and throws if it was something else. */
export function requireText(decoded: string): string {
  if (!decoded.includes('\0')) return decoded;
  throw new Error(
    decoded.startsWith('BC')
      ? 'it is LLVM bitcode, which llvm-dis turns into text'
      : "it is not UTF-8 text; if it is UTF-16, as PowerShell's > writes, save it again as UTF-8",
  );
}
