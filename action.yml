name: goldrast check
description: Renders captures and shapes, compares them with their golden images, and uploads the report.

inputs:
  directory:
    description: The folder of inputs.
    required: true
  goldens:
    description: The folder of goldens, if they are not beside the inputs.
    default: ''
  shard:
    description: Which part to check, as I/N, counting from 1.
    default: 1/1
  filter:
    description: Patterns of the names to check, one on each line.
    default: ''
  command:
    description: A goldrast that is already installed. Without it the action builds its own, on Debian or Ubuntu.
    default: ''
  artifact:
    description: The name of the report's artifact. The shard is appended, as in goldrast-report-2-of-4.
    default: goldrast-report

outputs:
  status:
    description: 0 if all match, 1 if a golden differs or is missing, 2 after an error.
    value: ${{ steps.check.outputs.status }}
  report:
    description: The folder that has index.html and results.xml, if they were written.
    value: ${{ steps.check.outputs.report }}

runs:
  using: composite
  steps:
    - id: check
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/packaging/action.sh"
      env:
        INPUT_DIRECTORY: ${{ inputs.directory }}
        INPUT_GOLDENS: ${{ inputs.goldens }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_FILTER: ${{ inputs.filter }}
        INPUT_COMMAND: ${{ inputs.command }}
    - if: ${{ !cancelled() && steps.check.outputs.report != '' }}
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact }}-${{ steps.check.outputs.shard }}
        path: ${{ steps.check.outputs.report }}
        overwrite: true
