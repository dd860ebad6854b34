// In bytes. The server enforces them, and the page keeps to them.

export const LARGEST_READ: number = 64 << 20;
export const LARGEST_UPLOAD: number = 1 << 30;
