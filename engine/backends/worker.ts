import { serveTasks } from '../runtime/thread.ts';
import { TASKS } from './tasks.ts';

serveTasks(TASKS);
