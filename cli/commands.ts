import { OPERATION_NAMES } from '../core/job.ts';
import { addBuildCommand } from './build.ts';
import { addDoctorCommand } from './doctor.ts';
import { addGltfCommand } from './gltf.ts';
import { addInfoCommand } from './info.ts';
import { addOperationCommand } from './operation.ts';
import { addServeCommand } from './serve.ts';
import { addVerifyCommand } from './verify.ts';
import type { StrictCommand } from './strict-command.ts';

export function addCommands(program: StrictCommand): void {
  for (const op of OPERATION_NAMES) addOperationCommand(program, op);
  addVerifyCommand(program);
  addBuildCommand(program);
  addGltfCommand(program);
  addInfoCommand(program);
  addDoctorCommand(program);
  addServeCommand(program);
}
