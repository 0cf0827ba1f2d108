// A player's name, language and settings. A browser whose storage is switched off throws, and then they are not kept.

export function stored(key: string): string | undefined {
  try {
    return localStorage.getItem(`intercut.${key}`) ?? undefined;
  } catch {
    return undefined;
  }
}

export function store(key: string, value: string): void {
  try {
    localStorage.setItem(`intercut.${key}`, value);
  } catch {
    // They hold until the page is left.
  }
}
