<?xml version="1.0" encoding="utf-8"?>
<!-- For the SARIF multitool: this rule would request each URI in the file. -->
<Properties>
  <Properties Key="SARIF2006.UrisShouldBeReachable.Options">
    <Property Key="RuleEnabled" Value="Disabled" Type="Driver.RuleEnabledState" />
  </Properties>
</Properties>
