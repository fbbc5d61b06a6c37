import { start } from './page.ts';
import { serve } from './worker.ts';

if (typeof document === 'undefined') serve();
else void start();
