name: Tare
description: Holds what a coding agent's request carries, or one MCP server's tools, to a budget, and writes the job summary.
branding:
  icon: bar-chart-2
  color: blue

inputs:
  gate:
    description: check, for a project with a .tare.json, or measure, for one server.
    default: check
  base:
    description: For check, the revision to compare with, or none. By default, a pull request's base.
    default: ""
  server:
    description: For measure, the server's URL or the command that starts it.
    default: ""
  args:
    description: More flags for the gate. Quotes group words, as in a shell, and nothing is expanded.
    default: ""
  working-directory:
    description: The project's folder, from the workspace.
    default: .

outputs:
  status:
    description: Tare's exit status.
    value: ${{ steps.gate.outputs.status }}
  report:
    description: The path of a file with the summary's Markdown.
    value: ${{ steps.gate.outputs.report }}

# Both steps work outside the workspace, where npm and Node would go by a pull request's own files.
# Inputs reach them as variables, and are never part of a script.
runs:
  using: composite
  steps:
    - name: Install Tare
      shell: bash
      working-directory: ${{ runner.temp }}
      run: |
        if ! node -e 'const [major, minor] = process.versions.node.split(".").map(Number); process.exit(major * 100 + minor >= 2019 ? 0 : 1)'; then
          echo "::error::Tare needs Node 20.19 or later on the PATH. Add actions/setup-node before this step."
          exit 2
        fi
        mkdir -p tare-action
        (cd "$GITHUB_ACTION_PATH" && tar -cf - package.json package-lock.json tsconfig.json build electron shared) | tar -xf - -C tare-action
        cd tare-action
        node build/install.js
        node --import tsx build/build.ts cli
    - name: Run the gate
      id: gate
      shell: bash
      working-directory: ${{ runner.temp }}/tare-action
      env:
        INPUT_GATE: ${{ inputs.gate }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_SERVER: ${{ inputs.server }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
      run: node --import tsx build/action/main.ts
