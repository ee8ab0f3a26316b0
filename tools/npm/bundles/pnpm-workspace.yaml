# As DSH installs bundles into a profile.
nodeLinker: hoisted
autoInstallPeers: false
# The registry does not have it.
overrides:
  dsh-working-activity: '-'
