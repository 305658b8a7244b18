import { existsSync } from 'node:fs';
import { Command, type Option, type ParseOptionsResult } from 'commander';
import { didYouMean } from '../core/nearest-name.ts';

/** A command that names the nearest flag to any unknown one, refuses repeats, and takes `--switch=false`. */
export class StrictCommand extends Command {
  /** The switches whose text is checked later, by the job's schema. */
  readonly valuedSwitches = new Set<Option>();
  /** The flags that may be given more than once. */
  readonly repeatable = new Set<Option>();
  /** For an unknown flag that is no misspelling. */
  adviceOn: ((flag: string) => string | undefined) | undefined;

  override createCommand(name?: string): StrictCommand {
    return new StrictCommand(name);
  }

  override parseOptions(args: string[]): ParseOptionsResult {
    if (this.commands.length > 0) return super.parseOptions(args);
    const seen = new Set<Option>();
    const once = (option: Option): void => {
      if (seen.has(option) && !this.repeatable.has(option))
        this.error(`error: ${option.long} is given more than once; give it once`);
      seen.add(option);
    };
    for (const option of this.options) this.on(`option:${option.name()}`, () => once(option));

    const end = args.includes('--') ? args.indexOf('--') : args.length;
    this.#refuseLooseValues(args.slice(0, end));
    const rest = args.filter((arg, index) => {
      const option = [...this.valuedSwitches].find(({ long }) => arg.startsWith(`${long}=`));
      if (!option || index > end) return true;
      once(option);
      this.setOptionValue(option.attributeName(), arg.slice(arg.indexOf('=') + 1));
      return false;
    });

    const parsed = super.parseOptions(rest);
    const wantsHelp = parsed.unknown.some((arg) => arg === '-h' || arg === '--help');
    if (parsed.unknown.length > 0 && !wantsHelp) this.#refuse(parsed.unknown[0]);
    return parsed;
  }

  /** The word after a switch is an input, so `--volume false` would ask for a volume and a file named false. */
  #refuseLooseValues(args: string[]): void {
    for (const { long } of this.valuedSwitches) {
      const value = args.includes(long!) ? args[args.indexOf(long!) + 1] : '';
      if (/^(true|false|full)$/.test(value) && !existsSync(value))
        this.error(`error: ${long} takes its value after an equals sign; give ${long}=${value}`);
    }
  }

  #refuse(arg: string): never {
    const [typed] = arg.split('=');
    const flags = [...this.options.flatMap(({ long }) => long ?? []), '--help'];
    if (flags.includes(typed)) this.error(`error: ${typed} takes no value`);
    const advice = this.adviceOn?.(typed) ?? didYouMean(typed, flags, '--help lists its flags');
    this.error(`error: ${this.name()} has no flag ${typed}; ${advice}`);
  }
}
