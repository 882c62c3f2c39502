<?xml version="1.0" encoding="UTF-8"?>
<Testcase format="1">
  <Finding id="d7fde268" kind="logged-exception" delay-ms="0">
    <Message>java.lang.NullPointerException: Cannot read the array length because "str" is null</Message>
  </Finding>
  <Step>
    <Window>main</Window>
    <Component>menuitem:Macros</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>menuitem "Macros"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>main</Window>
    <Component>Macros/menuitem:Misc</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>menuitem "Misc"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>main</Window>
    <Component>Macros/Misc/menuitem:Make_Bug_Report</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>menuitem "Make Bug Report"</Value></Property>
    </Attributes>
  </Step>
</Testcase>
