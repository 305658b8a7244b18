import type { JobOf } from '../../../core/job.ts';
import type { StoredAs } from '../../planning/blocks/stored-as.ts';

/** The options of a chain, whether `mips` or `pack` makes it. */
export type MipsJob = Omit<JobOf<'mips'>, 'op'> & { maxLuminance?: number; storedAs?: StoredAs };
