// Tells the page of each frame that the window draws.

export const frames: { onDrawn?: () => void } = {};

export function drawn(): void {
  frames.onDrawn?.();
}
