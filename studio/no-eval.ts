// The page's policy forbids eval, and zod's probe for it would be logged as a violation. Import this before any schema.
import { config } from 'zod';

config({ jitless: true });
